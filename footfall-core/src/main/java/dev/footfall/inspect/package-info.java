/**
 * Disassembles machine code into instructions and control-flow graphs: in a file, in another
 * process, or in this one, compiled Java methods included.
 *
 * <p>{@link dev.footfall.inspect.Disassembly} does that for a function of this process in one call.
 * A {@link dev.footfall.inspect.CodeInspector} opens any other code, and lists and finds its
 * functions:
 *
 * {@snippet :
 * System.out.print(Disassembly.ofJavaMethod(String.class, "hashCode").toText());
 *
 * try (CodeInspector file = CodeInspector.ofFile(Path.of("app"))) {
 *   for (Call call : file.disassemble("insert").calls()) {
 *     System.out.println(call.name().orElse("?"));
 *   }
 * }
 * }
 *
 * <p>Memory is read through the kernel, so a bad address is a {@link
 * dev.footfall.FootfallException} and never a crash. No process is stopped or changed.
 */
@NullMarked
package dev.footfall.inspect;

import org.jspecify.annotations.NullMarked;
