/**
 * Lets a code generator on the JVM tell profilers about its machine code, so that samples in it get
 * a function and a line. Start at {@link dev.footfall.agent.JitAgent}.
 */
@NullMarked
package dev.footfall.agent;

import org.jspecify.annotations.NullMarked;
