package dev.footfall.internal.runtime.hotspot.stack;

import dev.footfall.internal.image.CodeImage;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.image.Span;
import dev.footfall.internal.runtime.hotspot.BlobCode;
import dev.footfall.internal.runtime.hotspot.Bytecodes;
import dev.footfall.internal.runtime.hotspot.Compilation;
import org.jspecify.annotations.Nullable;

/** The JVMs' code as one sample saw it. Not thread-safe. */
final class CodeView {
  private static final int CACHE_BITS = 12;
  private static final long HASH_MULTIPLIER = 0x9e3779b97f4a7c15L;

  private static final int DIRECT_CALL = 0xe8;
  private static final int DIRECT_CALL_LENGTH = 5;
  private static final int INDIRECT = 0xff;
  private static final int OPERATION_MASK = 0x38;
  private static final int OPERATION_CALL = 0x10;

  /** Of the opcode and what follows it: a register, then memory with 8- and 32-bit offsets. */
  private static final int[] INDIRECT_CALL_LENGTHS = {2, 3, 6};

  private final CodeImage image;
  private final @Nullable Span[] spans = new Span[1 << CACHE_BITS];
  private final int[] spanPids = new int[1 << CACHE_BITS];
  private int pid;
  private long time;

  CodeView(CodeImage image) {
    this.image = image;
  }

  void moveTo(int newPid, long newTime) {
    pid = newPid;
    time = newTime;
  }

  /** Whether an address is in a code cache, though perhaps in code that was not kept. */
  boolean isGenerated(long address) {
    Mapping mapping = mappingAt(address);
    return mapping != null && mapping.executable();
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
    return objectAt(address) instanceof BlobCode code ? code : null;
  }

  @Nullable Bytecodes methodAt(long handle) {
    return objectAt(handle) instanceof Bytecodes method ? method : null;
  }

  /** Whether a frame can be waiting to go on at this address in generated code. */
  boolean isReturnAddress(long address) {
    BlobCode code = codeAt(address);
    return code != null && isReturnAddress(code, address);
  }

  static boolean isReturnAddress(BlobCode code, long address) {
    int offset = (int) (address - code.blob().start());
    return code.isInterpreter()
        || followsCall(code.text().bytes(), offset)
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

  private static boolean followsCall(byte[] code, int offset) {
    if (offset >= DIRECT_CALL_LENGTH && (code[offset - DIRECT_CALL_LENGTH] & 0xff) == DIRECT_CALL) {
      return true;
    }
    for (int length : INDIRECT_CALL_LENGTHS) {
      if (offset >= length
          && (code[offset - length] & 0xff) == INDIRECT
          && (code[offset - length + 1] & OPERATION_MASK) == OPERATION_CALL) {
        return true;
      }
    }
    return false;
  }

  private @Nullable CodeObject objectAt(long address) {
    Mapping mapping = mappingAt(address);
    return mapping == null ? null : mapping.object();
  }

  private @Nullable Mapping mappingAt(long address) {
    int slot = (int) ((address * HASH_MULTIPLIER) >>> (Long.SIZE - CACHE_BITS));
    Span span = spans[slot];
    if (span == null || spanPids[slot] != pid || !span.holds(time, address)) {
      span = image.resolve(pid, time, address);
      spans[slot] = span;
      spanPids[slot] = pid;
    }
    return span.mapping();
  }
}
