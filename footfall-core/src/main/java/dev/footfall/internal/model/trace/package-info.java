/** The streamed model: a trace as a timeline or a listing, which is never held whole. */
@NullMarked
package dev.footfall.internal.model.trace;

import org.jspecify.annotations.NullMarked;
