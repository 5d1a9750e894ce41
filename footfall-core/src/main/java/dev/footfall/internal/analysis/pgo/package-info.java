/**
 * Makes compiler profiles in two steps, which share nothing but the counts.
 *
 * <pre>inputs -- CountReader --> BinaryCounts -- ProfileBuilder --> profiles</pre>
 *
 * <p>Counts are in link-time addresses of one {@link
 * dev.footfall.internal.analysis.pgo.binary.ProfiledBinary}. Each compiler's profile is made in a
 * package of its own.
 */
@NullMarked
package dev.footfall.internal.analysis.pgo;

import org.jspecify.annotations.NullMarked;
