/* The BBC micro:bit, which QEMU emulates. */
MEMORY {
	flash (rx) : ORIGIN = 0, LENGTH = 256K
	ram (rw) : ORIGIN = 0x20000000, LENGTH = 16K
}
ENTRY(start)
stack_top = ORIGIN(ram) + LENGTH(ram);
SECTIONS {
	.text : { *(.boot) *(.text* .rodata*) } > flash
	.data : { *(.data* .bss*) } > ram
}
