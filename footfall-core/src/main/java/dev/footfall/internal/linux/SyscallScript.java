package dev.footfall.internal.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * System calls that a new process makes one after another, before it runs a program. Java cannot
 * run in a forked process, and {@code posix_spawn} can neither ignore a signal nor wait on a pipe,
 * so a loop of a dozen instructions works through a table:
 *
 * <pre>
 * step   u64 number, four arguments, least result to go on with, result
 * </pre>
 *
 * The process shares our memory until it execs, so starting it costs the same for any size of heap.
 */
final class SyscallScript {
  private static final int ARGUMENTS = 4;
  private static final int LEAST_RESULT = 1 + ARGUMENTS;
  private static final int RESULT = LEAST_RESULT + 1;
  private static final int STEP_WORDS = RESULT + 1;

  private static final int STACK_SIZE = 4096;
  private static final int STACK_ALIGNMENT = 16;
  private static final int CLONE_VM = 0x100;
  private static final int MAP_ANONYMOUS = 0x20;

  private static final String X86_64_LOOP =
      "4889fb" //         mov rbx, rdi
          + "488b03" //   next: mov rax, [rbx]
          + "488b7b08" // mov rdi, [rbx+8]
          + "488b7310" // mov rsi, [rbx+16]
          + "488b5318" // mov rdx, [rbx+24]
          + "4c8b5320" // mov r10, [rbx+32]
          + "0f05" //     syscall
          + "48894330" // mov [rbx+48], rax
          + "483b4328" // cmp rax, [rbx+40]
          + "488d5b38" // lea rbx, [rbx+56]
          + "7ddd" //     jge next
          + "b87f000000" // mov eax, 127
          + "c3"; //      ret

  static final String AARCH64_LOOP =
      "e90300aa" //       mov x9, x0
          + "280140a9" // next: ldp x8, x0, [x9]
          + "210941a9" // ldp x1, x2, [x9, 16]
          + "232942a9" // ldp x3, x10, [x9, 32]
          + "010000d4" // svc 0
          + "201900f9" // str x0, [x9, 48]
          + "29e10091" // add x9, x9, 56
          + "1f000aeb" // cmp x0, x10
          + "2affff54" // b.ge next
          + "e00f8052" // mov w0, 127
          + "c0035fd6"; // ret

  private static final long LOOP = mapLoop();

  private final Arena arena;
  private final List<long[]> steps = new ArrayList<>();
  private MemorySegment table = MemorySegment.NULL;

  /** {@code arena} must last until the process has exec'd or ended. */
  SyscallScript(Arena arena) {
    this.arena = arena;
  }

  /** Adds a call whose failure does not matter. */
  void attempt(Syscall call, long... arguments) {
    require(Long.MIN_VALUE, call, arguments);
  }

  /** Adds a call that ends the process, with status 127, if it returns less than {@code least}. */
  void require(long least, Syscall call, long... arguments) {
    long[] step = new long[STEP_WORDS];
    step[0] = call.number();
    System.arraycopy(Arrays.copyOf(arguments, ARGUMENTS), 0, step, 1, ARGUMENTS);
    step[LEAST_RESULT] = least;
    steps.add(step);
  }

  /** Returns the new process's id. The last step must not return, or else must fail. */
  int start(String name) {
    table = arena.allocate(JAVA_LONG, (long) steps.size() * STEP_WORDS);
    for (int i = 0; i < steps.size(); i++) {
      long offset = (long) i * STEP_WORDS * Long.BYTES;
      MemorySegment.copy(steps.get(i), 0, table, JAVA_LONG, offset, STEP_WORDS);
    }
    long stackTop = arena.allocate(STACK_SIZE, STACK_ALIGNMENT).address() + STACK_SIZE;
    int pid = Libc.clone(LOOP, stackTop, CLONE_VM | SignalState.SIGCHLD, table.address());
    if (pid < 0) {
      throw new SystemCallException(name + ": cannot run", -pid);
    }
    return pid;
  }

  /** What the last step returned, or 0 if it has not. */
  long lastResult() {
    return table.getAtIndex(JAVA_LONG, (steps.size() - 1L) * STEP_WORDS + RESULT);
  }

  private static long mapLoop() {
    byte[] code = HexFormat.of().parseHex(Host.architecture().choose(X86_64_LOOP, AARCH64_LOOP));
    String operation = "cannot prepare to start a command";
    int flags = Descriptor.MAP_PRIVATE | MAP_ANONYMOUS;
    long address = Syscall.MMAP.call(operation, 0, code.length, Descriptor.PROT_WRITE, flags, -1);
    ByteBuffer page = MemorySegment.ofAddress(address).reinterpret(code.length).asByteBuffer();
    page.put(code);
    int executable = Descriptor.PROT_READ | Descriptor.PROT_EXEC;
    Syscall.MPROTECT.call(operation, address, code.length, executable);
    return address;
  }
}
