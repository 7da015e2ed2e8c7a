// The output has nothing in it.
struct Nothing {};
Nothing main() { Nothing n; return n; }
