/**
 * Finds binaries and their debug files, and names their addresses. Start at {@code BinaryLocator}.
 * Every address here is a link-time address unless its name says otherwise.
 */
@NullMarked
package dev.footfall.internal.symbols;

import org.jspecify.annotations.NullMarked;
