import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.footfall.agent.JitAgent;
import dev.footfall.agent.JitFormat;
import dev.footfall.agent.SourceLine;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;

/**
 * Compiles a toy language to x86-64, runs it, and announces it, so that a profile shows it by name
 * and line. Each line of a program is a loop that counts down from the number on it.
 *
 * <p>Its optional argument is a {@link JitFormat}. docs/jit.md shows how to run it.
 */
public final class ToyJit {
  private static final int PAGE_SIZE = 4096;
  private static final int PROT_READ_WRITE_EXEC = 7;
  private static final int MAP_PRIVATE_ANONYMOUS = 0x22;

  private static final int MOV_ECX = 0xb9;
  private static final byte[] DEC_ECX_JNZ_BACK = {(byte) 0xff, (byte) 0xc9, 0x75, (byte) 0xfc};
  private static final int RET = 0xc3;

  private static final Linker LINKER = Linker.nativeLinker();

  public static void main(String[] args) throws Throwable {
    JitFormat format = args.length == 0 ? JitFormat.PERF_JITDUMP : JitFormat.valueOf(args[0]);
    MemorySegment page = executablePage();
    try (JitAgent agent = JitAgent.open(format)) {
      // Both programs get the same address, so only time tells their samples apart.
      run(agent, page, "warm_up", 200_000_000);
      run(agent, page, "count", 100_000_000, 900_000_000);
    }
  }

  private static void run(JitAgent agent, MemorySegment page, String name, int... program)
      throws Throwable {
    ByteArrayOutputStream code = new ByteArrayOutputStream();
    List<SourceLine> lines = new ArrayList<>();
    for (int count : program) {
      lines.add(new SourceLine(code.size(), name + ".toy", lines.size() + 1));
      code.write(MOV_ECX);
      for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
        code.write(count >>> shift);
      }
      code.writeBytes(DEC_ECX_JNZ_BACK);
    }
    code.write(RET);
    page.copyFrom(MemorySegment.ofArray(code.toByteArray()));

    agent.load(name, page.address(), code.toByteArray(), lines);
    LINKER.downcallHandle(page, FunctionDescriptor.ofVoid()).invokeExact();
    agent.unload(page.address());
  }

  private static MemorySegment executablePage() throws Throwable {
    MethodHandle mmap =
        LINKER.downcallHandle(
            LINKER.defaultLookup().findOrThrow("mmap"),
            FunctionDescriptor.of(
                ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG));
    MemorySegment page =
        (MemorySegment)
            mmap.invokeExact(
                0L, (long) PAGE_SIZE, PROT_READ_WRITE_EXEC, MAP_PRIVATE_ANONYMOUS, -1, 0L);
    if (page.address() == -1) {
      throw new IllegalStateException("this system allows no executable memory");
    }
    return page.reinterpret(PAGE_SIZE);
  }
}
