// Reads examples as floats, and prints each one's label and a zero byte.
// EXPORT(x) is the export's name for x; see cmd/backprop/export_c_test.go.
#include <stdio.h>

int main(void) {
	static float x[EXPORT(FEATURES)];
	while (fread(x, sizeof x, 1, stdin) == 1) printf("%s%c", EXPORT(labels)[EXPORT(predict)(x)], 0);
	return EXPORT(selftest)();
}
