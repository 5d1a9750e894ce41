/**
 * Merges the recordings of a fleet into one small file, which every reader of profiles takes.
 *
 * {@snippet :
 * MergedProfile day = new ProfileMerger().merge(Path.of("recordings"));
 * day.write(Path.of("day.ffm"));
 * }
 *
 * <p>A <i>source</i> is one recording or imported profile. The bytes of a merge depend only on
 * which sources it has. To share the work among machines, {@linkplain SourceReader#identify
 * identify} every file, give each id to the file with the greatest precedence, {@linkplain
 * SourceReader#read(java.nio.file.Path, java.util.function.LongPredicate) read} each file's own,
 * and {@linkplain MergedProfile#add add} the results in any order.
 */
@NullMarked
package dev.footfall.merge;

import org.jspecify.annotations.NullMarked;
