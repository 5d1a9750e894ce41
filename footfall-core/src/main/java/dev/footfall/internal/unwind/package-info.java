/**
 * Finds a sample's callers from its registers and its copy of the stack. Start at {@link
 * dev.footfall.internal.unwind.Unwinder}. A runtime with frames of its own adds a {@link
 * dev.footfall.internal.unwind.FrameStepper}. Registers have DWARF's numbers throughout.
 */
@NullMarked
package dev.footfall.internal.unwind;

import org.jspecify.annotations.NullMarked;
