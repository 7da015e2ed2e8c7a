#define FACTOR 12345u
