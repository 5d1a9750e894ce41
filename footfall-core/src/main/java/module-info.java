/**
 * Tells what code was at an address, in a process, at a moment, and builds profiles from that.
 *
 * <p>Each package does one job, and its page is the guide to it.
 *
 * <h2>Conventions</h2>
 *
 * <ul>
 *   <li><b>Options</b> are set on a reader, recorder or resolver, by methods that return it and are
 *       mostly named as the command's flags. It may be used again, by one thread at a time. A later
 *       change does not affect what it has already made.
 *   <li><b>Failures.</b> Bad input, a missing file or a refusal by the kernel is a {@link
 *       dev.footfall.FootfallException}. A null argument is a {@link NullPointerException}, one out
 *       of range an {@link IllegalArgumentException}, and a call after {@code close} an {@link
 *       IllegalStateException}. No method returns null.
 *   <li><b>Warnings.</b> What was only lost, damaged or guessed is in a result's {@code
 *       warnings()}. The library prints nothing and never exits. Messages, {@code toString} and
 *       formats for people may be reworded in any release.
 *   <li><b>Jobs.</b> A {@link dev.footfall.jobs.Job} joins calls as the command does. It has their
 *       warnings with their severity, and their progress.
 *   <li><b>Numbers.</b> Addresses are unsigned. Process and thread ids are {@code long}, as in
 *       {@link ProcessHandle}. A length of time is a {@link java.time.Duration}, a reading of a
 *       clock is a {@code long}, and a share is in percent.
 *   <li><b>Results</b> are written by {@code write(format, file)}, whole or not at all, or by
 *       {@code write(format, stream)}. None replaces a file that it was read from. The lists and
 *       maps that they return cannot be changed.
 *   <li><b>Inputs</b> are told apart by content, and the path {@code -} is standard input. They are
 *       mapped until the garbage collector frees what was read from them, and must not be truncated
 *       meanwhile. Only what is {@link AutoCloseable} needs closing.
 *   <li><b>Growth.</b> Classes may gain methods, enums constants, and interfaces default methods.
 * </ul>
 *
 * <h2>Native access</h2>
 *
 * <p>Recording, probes, the JIT agent, running processes, AArch64 disassembly and zstd data (packs,
 * {@code perf record -z}) call native code. The JVM warns of that unless it is started with {@code
 * --enable-native-access=dev.footfall,com.github.luben.zstd_jni}, or on the class path with {@code
 * --enable-native-access=ALL-UNNAMED}.
 */
module dev.footfall {
  requires com.carrotsearch.hppc;
  requires com.github.icedland.iced.x86;
  requires com.github.luben.zstd_jni;
  requires jdk.jfr;
  requires jdk.unsupported;
  requires static transitive org.jspecify;
  requires org.tukaani.xz;
  requires tools.jackson.core;

  exports dev.footfall;
  exports dev.footfall.agent;
  exports dev.footfall.inspect;
  exports dev.footfall.jit;
  exports dev.footfall.jobs;
  exports dev.footfall.merge;
  exports dev.footfall.pgo;
  exports dev.footfall.probes;
  exports dev.footfall.profiles;
  exports dev.footfall.recordings;
  exports dev.footfall.trace;
}
