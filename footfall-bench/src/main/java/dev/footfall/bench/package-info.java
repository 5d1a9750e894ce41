/** Benchmarks that time footfall beside its peers, as whole processes on the same work. */
@NullMarked
package dev.footfall.bench;

import org.jspecify.annotations.NullMarked;
