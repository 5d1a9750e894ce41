/**
 * Reads JIT dumps and perf maps, lists and converts them, and turns them into ELF files, as {@code
 * footfall jit} does. {@link dev.footfall.agent.JitAgent} writes them.
 *
 * {@snippet :
 * JitCode code = new JitDumpReader().read(Path.of("jit-1234.dump"));
 * for (GeneratedFunction function : code.at("end").functions()) {
 *   System.out.println(function.name() + ": " + function.size() + " bytes");
 * }
 * code.write(JitFormat.PERF_MAP, Path.of("perf-1234.map"));
 * }
 */
@NullMarked
package dev.footfall.jit;

import org.jspecify.annotations.NullMarked;
