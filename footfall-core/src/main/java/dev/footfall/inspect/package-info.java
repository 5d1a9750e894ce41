/**
 * Disassembles machine code into instructions and control-flow graphs: in a file, in another
 * process, or in this one, compiled Java methods included.
 *
 * {@snippet :
 * Disassembly hashCode = Disassembly.ofJavaMethod(String.class, "hashCode");
 * System.out.print(hashCode.toText());
 *
 * try (CodeInspector region = CodeInspector.ofOwnMemory(address, size)) {
 *   region.register("fib", address, size);
 *   List<BasicBlock> blocks = region.disassemble("fib").blocks();
 * }
 * }
 *
 * <p>Memory is read through the kernel, so a bad address is a {@link
 * dev.footfall.FootfallException} and never a crash. No process is stopped or changed. Addresses
 * are unsigned.
 */
@NullMarked
package dev.footfall.inspect;

import org.jspecify.annotations.NullMarked;
