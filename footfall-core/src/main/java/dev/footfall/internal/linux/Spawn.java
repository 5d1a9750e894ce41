package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.footfall.FootfallException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * One call of {@code posix_spawn}. Unlike a {@code ProcessBuilder} it can pass on descriptors and
 * bytes that are no text, and the JDK does not wait for its child, which may therefore be traced.
 * Each character of a string stands for one byte.
 *
 * @param arguments the first is the name that the program sees as its own
 * @param environment {@code NAME=VALUE} entries
 * @param passesOn whether the child keeps a descriptor above standard error, by what it is open on
 */
public record Spawn(
    String program, List<String> arguments, List<String> environment, Predicate<Path> passesOn) {
  /** Larger than any C library's file actions, attributes and signal set. */
  private static final int OPAQUE_SIZE = 512;

  private static final int SET_DEFAULT_SIGNALS = 0x04;
  private static final int SET_SIGNAL_MASK = 0x08;

  /** Signals 32 and 33, which glibc would otherwise leave ignored in the child. */
  private static final long LIBC_SIGNALS = 3L << 31;

  private static final int LAST_STANDARD_DESCRIPTOR = 2;
  private static final int MAX_ARGUMENTS = 6;

  /** One handle serves all functions, which ignore the arguments that they do not have. */
  private static final MethodHandle FUNCTION = link();

  /**
   * Starts the program, and returns its process id once it runs. The child first opens {@code gate}
   * for reading, so a FIFO holds it back until that is opened for writing.
   *
   * @throws SystemCallException if it cannot be run
   */
  public int run(String name, Path gate) {
    try (Arena arena = Arena.ofConfined();
        Descriptor spare = Descriptor.open(Path.of("/"), Descriptor.O_RDONLY)) {
      long actions = arena.allocate(OPAQUE_SIZE, Long.BYTES).address();
      long attributes = signalAttributes(name, arena);
      call(name, "posix_spawn_file_actions_init", actions);
      try {
        for (int descriptor : withheldDescriptors()) {
          call(name, "posix_spawn_file_actions_addclose", actions, descriptor);
        }
        long gatePath = arena.allocateFrom(gate.toString()).address();
        call(name, "posix_spawn_file_actions_addopen", actions, spare.number(), gatePath);
        call(name, "posix_spawn_file_actions_addclose", actions, spare.number());

        MemorySegment pid = arena.allocate(JAVA_INT);
        long argv = strings(arguments, arena);
        long envp = strings(environment, arena);
        long file = string(program, arena);
        call(name, "posix_spawn", pid.address(), file, actions, attributes, argv, envp);
        return pid.get(JAVA_INT, 0);
      } finally {
        call(name, "posix_spawn_file_actions_destroy", actions);
      }
    }
  }

  /** The JVM blocks some signals in its threads. Fresh attributes have an empty mask. */
  private static long signalAttributes(String name, Arena arena) {
    long attributes = arena.allocate(OPAQUE_SIZE, Long.BYTES).address();
    MemorySegment signals = arena.allocate(OPAQUE_SIZE, Long.BYTES);
    signals.set(JAVA_LONG, 0, LIBC_SIGNALS);
    call(name, "posix_spawnattr_init", attributes);
    call(name, "posix_spawnattr_setsigdefault", attributes, signals.address());
    call(name, "posix_spawnattr_setflags", attributes, SET_DEFAULT_SIGNALS | SET_SIGNAL_MASK);
    return attributes;
  }

  private List<Integer> withheldDescriptors() {
    List<Integer> withheld = new ArrayList<>();
    for (int descriptor : Tasks.numbersIn("/proc/self/fd")) {
      try {
        Path target = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor));
        if (descriptor > LAST_STANDARD_DESCRIPTOR && !passesOn.test(target)) {
          withheld.add(descriptor);
        }
      } catch (IOException closedSince) {
        withheld.add(descriptor);
      }
    }
    return withheld;
  }

  private static long strings(List<String> strings, Arena arena) {
    long[] pointers = new long[strings.size() + 1];
    for (int i = 0; i < strings.size(); i++) {
      pointers[i] = string(strings.get(i), arena);
    }
    return arena.allocateFrom(JAVA_LONG, pointers).address();
  }

  private static long string(String string, Arena arena) {
    return arena.allocateFrom(string, ISO_8859_1).address();
  }

  private static void call(String name, String function, long... arguments) {
    long[] a = Arrays.copyOf(arguments, MAX_ARGUMENTS);
    MemorySegment address = Linker.nativeLinker().defaultLookup().findOrThrow(function);
    int errno;
    try {
      errno = (int) FUNCTION.invokeExact(address, a[0], a[1], a[2], a[3], a[4], a[5]);
    } catch (Throwable e) {
      throw new FootfallException("cannot call " + function + ": " + e);
    }
    if (errno != 0) {
      throw new SystemCallException(name + ": cannot run", errno);
    }
  }

  private static MethodHandle link() {
    MemoryLayout[] words = new MemoryLayout[MAX_ARGUMENTS];
    Arrays.fill(words, JAVA_LONG);
    return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, words));
  }
}
