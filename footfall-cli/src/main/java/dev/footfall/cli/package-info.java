/** The {@code footfall} command: options in, a library call, output. */
@NullMarked
package dev.footfall.cli;

import org.jspecify.annotations.NullMarked;
