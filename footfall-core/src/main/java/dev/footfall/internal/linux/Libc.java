package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.FootfallException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * The two functions of the C library that are in use. They share one downcall handle, since each
 * further one adds 10 ms or more to start-up. A failure is returned as the negated errno.
 */
final class Libc {
  private static final int MOST_ARGUMENTS = 7;
  private static final long INT_BITS = 0xffffffffL;
  private static final MemoryLayout STATE = Linker.Option.captureStateLayout();
  private static final long ERRNO =
      STATE.byteOffset(MemoryLayout.PathElement.groupElement("errno"));
  private static final MemorySegment SYSCALL = find("syscall");
  private static final MethodHandle CALL = link();

  private Libc() {}

  static long syscall(long number, long[] arguments) {
    long[] a = Arrays.copyOf(arguments, MOST_ARGUMENTS - 1);
    return call(SYSCALL, -1L, number, a);
  }

  /** Has a new process call {@code function} on another stack, and returns that process's id. */
  static int clone(long function, long stackTop, int flags, long argument) {
    return (int)
        call(find("clone"), INT_BITS, function, new long[] {stackTop, flags, argument, 0, 0, 0});
  }

  /** It has failed if all {@code resultBits} are set. The others may hold anything. */
  private static long call(MemorySegment function, long resultBits, long first, long[] a) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment state = arena.allocate(STATE);
      long result =
          (long) CALL.invokeExact(function, state, first, a[0], a[1], a[2], a[3], a[4], a[5]);
      return (result & resultBits) == resultBits ? -state.get(JAVA_INT, ERRNO) : result;
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new FootfallException("cannot call the kernel: " + e);
    }
  }

  private static MemorySegment find(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  /** Linux passes variable and fixed integer arguments alike, on both processors. */
  private static MethodHandle link() {
    MemoryLayout[] words = new MemoryLayout[MOST_ARGUMENTS];
    Arrays.fill(words, JAVA_LONG);
    return Linker.nativeLinker()
        .downcallHandle(
            FunctionDescriptor.of(JAVA_LONG, words), Linker.Option.captureCallState("errno"));
  }
}
