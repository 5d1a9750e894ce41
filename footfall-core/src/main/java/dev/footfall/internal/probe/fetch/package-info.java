/**
 * Turns the arguments that a user asks for into what the kernel can fetch at one instruction: a
 * register, a constant, or memory behind those.
 */
@NullMarked
package dev.footfall.internal.probe.fetch;

import org.jspecify.annotations.NullMarked;
