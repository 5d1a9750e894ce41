/**
 * Puts the code that JITs announced into a recording's code image: finds each process's dumps, ties
 * their clocks to the recording's, and counts the samples that time cannot decide.
 */
@NullMarked
package dev.footfall.internal.analysis.jit;

import org.jspecify.annotations.NullMarked;
