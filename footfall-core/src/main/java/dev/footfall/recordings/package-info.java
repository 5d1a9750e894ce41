/**
 * Works on a recording as a whole: describes it, lists its samples and packs it, as {@code footfall
 * info}, {@code script} and {@code pack} do.
 *
 * {@snippet :
 * Path file = Path.of("perf.data");
 * CodeSources build = new CodeSources().symbolDir(Path.of("build"));
 *
 * System.out.println(new InventoryReader().read(file).events());
 *
 * new SampleReader()
 *     .sources(build)
 *     .select(new SampleSelection().time("0%-1%"))
 *     .read(file)
 *     .forEach(sample -> System.out.println(sample.time() + " " + sample.functions()));
 *
 * new RecordingPacker().sources(build).pack(file).write(Path.of("perf.pack"));
 * }
 */
@NullMarked
package dev.footfall.recordings;

import org.jspecify.annotations.NullMarked;
