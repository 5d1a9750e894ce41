/**
 * Turns C++ and Rust symbols back into source names; {@link
 * dev.footfall.internal.demangle.Demangler} is the only entry.
 *
 * <p>A C++ name is parsed into a graph of nodes, since its parts refer to each other and types
 * print inside out. {@code ItaniumParser} holds the shared state, with one grammar class each for
 * names, types, templates, expressions and literals. Rust names print in the order in which they
 * are read. Every recursion and all output is charged to a {@code Budget}, because a short name can
 * expand exponentially.
 */
@NullMarked
package dev.footfall.internal.demangle;

import org.jspecify.annotations.NullMarked;
