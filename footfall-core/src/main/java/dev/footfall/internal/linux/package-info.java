/** The Linux kernel's interfaces: system calls, and the files under {@code /proc}. */
@NullMarked
package dev.footfall.internal.linux;

import org.jspecify.annotations.NullMarked;
