package dev.footfall.internal.elf;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * The host's libdeflate. With it, {@code probe --print} on JDK 17's libjvm.so takes 1.2 s, and with
 * the JDK's inflater 1.7 s. Pointers are passed as 64-bit numbers. Thread-safe.
 */
final class Libdeflate {
  /** Null if the host does not have the library, or the JVM would warn of its use. */
  static final @Nullable Libdeflate INSTANCE = find();

  private static final int SUCCESS = 0;

  private final MethodHandle allocate;
  private final MethodHandle decompress;
  private final MethodHandle free;

  private Libdeflate(SymbolLookup symbols) {
    Linker linker = Linker.nativeLinker();
    allocate =
        linker.downcallHandle(
            symbols.findOrThrow("libdeflate_alloc_decompressor"), FunctionDescriptor.of(JAVA_LONG));
    decompress =
        linker.downcallHandle(
            symbols.findOrThrow("libdeflate_zlib_decompress"),
            FunctionDescriptor.of(
                JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    free =
        linker.downcallHandle(
            symbols.findOrThrow("libdeflate_free_decompressor"),
            FunctionDescriptor.ofVoid(JAVA_LONG));
  }

  /** Tells whether the data is whole, and fills the target exactly. */
  boolean expand(MemorySegment source, MemorySegment target) {
    try {
      long state = (long) allocate.invokeExact();
      if (state == 0) {
        return false;
      }
      int result =
          (int)
              decompress.invokeExact(
                  state,
                  source.address(),
                  source.byteSize(),
                  target.address(),
                  target.byteSize(),
                  0L);
      free.invokeExact(state);
      return result == SUCCESS;
    } catch (Throwable e) {
      throw new IllegalStateException("a call into libdeflate failed", e);
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  private static @Nullable Libdeflate find() {
    if (!Libdeflate.class.getModule().isNativeAccessEnabled()) {
      return null;
    }
    try {
      return new Libdeflate(SymbolLookup.libraryLookup("libdeflate.so.0", Arena.global()));
    } catch (IllegalArgumentException missing) {
      return null;
    }
  }
}
