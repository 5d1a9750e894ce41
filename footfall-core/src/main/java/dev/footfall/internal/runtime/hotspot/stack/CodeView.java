package dev.footfall.internal.runtime.hotspot.stack;

import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.Compilation;
import org.jspecify.annotations.Nullable;

/** What the addresses of a JVM's code mean for a walk. */
final class CodeView {
  final Port port;

  private final JvmCode jvms;

  CodeView(JvmCode jvms, Port port) {
    this.port = port;
    this.jvms = jvms;
  }

  boolean isGenerated(long address) {
    return jvms.isGenerated(address);
  }

  /**
   * An address that has no name, for a frame of the interpreter whose method is not known. The byte
   * before a blob's code is a part of its header.
   */
  long unnamedPlace(long inInterpreter) {
    BlobCode interpreter = codeAt(inInterpreter);
    return interpreter == null ? inInterpreter : interpreter.blob().start() - 1;
  }

  /** Whether this stands in for the return address of a virtual thread's oldest frame in use. */
  boolean isReturnBarrier(long address) {
    BlobCode code = codeAt(address);
    return code != null && isContinuationStub(code);
  }

  /** JDK 21 and later have one blob for the stubs that bring back a virtual thread's frames. */
  static boolean isContinuationStub(BlobCode code) {
    return code.blob().holdsRoutines() && code.blob().name().contains("continuation");
  }

  @Nullable BlobCode codeAt(long address) {
    return jvms.codeAt(address);
  }

  @Nullable Bytecodes methodAt(long handle) {
    return jvms.methodAt(handle);
  }

  /** Whether a frame can be waiting to go on at this address in generated code. */
  boolean isReturnAddress(long address) {
    BlobCode code = codeAt(address);
    return code != null && isReturnAddress(code, address);
  }

  boolean isReturnAddress(BlobCode code, long address) {
    int offset = (int) (address - code.blob().start());
    return code.isInterpreter()
        || port.followsCall(code.text().bytes(), offset)
        || code.scopes().hasEntryAt(offset) // a safepoint poll, which calls by faulting
        || isDeoptHandler(code, address);
  }

  /** The JVM puts this in place of the return address of a frame that it has deoptimized. */
  static boolean isDeoptHandler(BlobCode code, long address) {
    Compilation compilation = code.blob().compilation();
    long offset = address - code.blob().start();
    return compilation != null
        && (offset == compilation.landmarks().deoptHandler()
            || offset == compilation.landmarks().methodHandleDeoptHandler());
  }
}
