/**
 * Unwinds samples while they are recorded, so that only call chains are stored. Start at {@link
 * dev.footfall.internal.capture.stacks.LiveUnwinder}.
 */
@NullMarked
package dev.footfall.internal.capture.stacks;

import org.jspecify.annotations.NullMarked;
