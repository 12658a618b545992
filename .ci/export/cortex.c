// Runs the self-test on a bare Cortex-M0, and gives QEMU the result as its exit status.
#include <stdint.h>

extern char stack_top[];

// QEMU has loaded RAM already, so there is nothing to set up.
void start(void) {
	// Semihosting call 0x18 ends the emulation, with a reason: success, or a run-time error.
	uint32_t reason = EXPORT(selftest)() == 0 ? 0x20026 : 0x20023;
	__asm__ volatile("mov r1, %0\n movs r0, #0x18\n bkpt 0xab" : : "r"(reason) : "r0", "r1");
}

__attribute__((section(".boot"))) const struct {
	char *stack;
	void (*reset)(void);
} boot = {stack_top, start};
