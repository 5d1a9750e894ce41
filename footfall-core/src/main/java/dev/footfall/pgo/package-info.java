/**
 * Makes profiles for clang, GCC, rustc, Go and BOLT from samples, as {@code footfall pgo} does.
 *
 * <p>A {@link dev.footfall.pgo.PgoReader} counts one binary's samples into a {@link
 * dev.footfall.pgo.PgoProfile}, which can be written for each compiler in turn:
 *
 * {@snippet :
 * PgoProfile profile = new PgoReader(Path.of("server")).read(Path.of("perf.data"));
 * profile.write(PgoFormat.LLVM, Path.of("server.prof"));
 * profile.verdict().forEach(System.out::println);
 * }
 *
 * <p>The best input has branch records, which {@link
 * dev.footfall.profiles.ProfileRecorder#branches} takes without branch hardware too.
 */
@NullMarked
package dev.footfall.pgo;

import org.jspecify.annotations.NullMarked;
