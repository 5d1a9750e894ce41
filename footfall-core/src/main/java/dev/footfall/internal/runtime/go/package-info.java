/**
 * Go. Names and frame sizes come from {@code .gopclntab}, the table that the runtime keeps for its
 * own tracebacks. {@code GoStepper} gets from one of a thread's stacks to the next.
 */
@NullMarked
package dev.footfall.internal.runtime.go;

import org.jspecify.annotations.NullMarked;
