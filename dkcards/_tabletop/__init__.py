"""Files for virtual tables: Cockatrice and LackeyCCG."""
