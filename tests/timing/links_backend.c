/* A library that links a backend, and is none itself. */
__attribute__((visibility("default"))) const int links_backend = 1;
