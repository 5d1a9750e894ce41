/** Turns the events of recordings into result models. */
@NullMarked
package dev.footfall.internal.analysis;

import org.jspecify.annotations.NullMarked;
