// Runs the self-test on the chip of an Arduino Mega, and prints the result on its serial port.
#include <avr/io.h>
#include <avr/sleep.h>

int main(void) {
	UCSR0B = 1 << TXEN0;
	for (const char *c = EXPORT(selftest)() == 0 ? "passed\n" : "failed\n"; *c; c++) {
		loop_until_bit_is_set(UCSR0A, UDRE0);
		UDR0 = (uint8_t)*c;
	}
	sleep_cpu(); // with interrupts off, this ends the emulation
}
