package dev.footfall.internal.runtime.cpython;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.runtime.StaleException;
import dev.footfall.internal.runtime.named.SavedMemory;
import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads the two threads of {@code fixtures/python/posed.py} from saved memory. Run it with the
 * paths of statically linked interpreters to save theirs.
 */
final class SavedStacks {
  private static final int DEBUG_OFFSETS_SIZE = 80;

  private SavedStacks() {}

  static Path fileOf(int minor) {
    return Project.fixture("python/posed.py").resolveSibling("posed-3." + minor + ".memory");
  }

  /** One line for each thread, leaf first, with a bar between calls of the evaluator. */
  static List<String> read(SavedMemory memory) {
    byte[] offsets = new byte[DEBUG_OFFSETS_SIZE];
    memory.read(memory.get("runtime"), offsets, 0, offsets.length);
    PythonLayout layout = PythonLayout.of((int) memory.get("minor"), Bytes.of("offsets", offsets));
    FrameReader threads = new FrameReader(layout, memory.get("runtime"), 1);
    CodeObjectReader codes = new CodeObjectReader(layout, memory);
    List<String> stacks = new ArrayList<>();
    for (int tid = 1; tid <= 2; tid++) {
      List<String> words = new ArrayList<>();
      for (EvaluatorCall call :
          codes.name(threads.read(memory, tid, memory.get("sp" + tid))).calls()) {
        for (EvaluatorCall.Frame frame : call.frames()) {
          Code code = frame.code();
          words.add(code.name + "@" + code.file + ":" + code.lineAt(frame.offset()));
        }
        words.add("|");
      }
      stacks.add(String.join(" ", words));
    }
    return stacks;
  }

  public static void main(String[] interpreters) throws IOException, InterruptedException {
    String program = "exec(compile(open('posed.py', 'rb').read(), 'posed.py', 'exec'))";
    for (String python : interpreters) {
      Process posed =
          new ProcessBuilder(python, "-c", program)
              .directory(Project.fixture("python").toFile())
              .start();
      int pid = Integer.parseInt(posed.inputReader().readLine());
      Thread.sleep(100);
      try (ProcessMemory live = ProcessMemory.open(pid)) {
        save(pid, ElfFile.open(Path.of(python)), SavedMemory.recording(live::readSome));
      } finally {
        posed.destroy();
      }
    }
  }

  private static void save(int pid, ElfFile elf, SavedMemory memory) throws IOException {
    Build build = Build.of(elf);
    long bias = ProcessMaps.read(pid).regions().getFirst().start() - elf.linkAddress(0);
    memory.put("minor", build.layout().minor());
    memory.put("runtime", build.runtime() + bias);
    for (int tid : Tasks.threads(pid)) {
      String[] call = Files.readString(Path.of("/proc/" + tid + "/syscall")).split(" ", -1);
      memory.put(tid == pid ? "sp1" : "sp2", Long.decode(call[call.length - 2]));
    }
    List<String> stacks = read(memory);
    Path file = fileOf(build.layout().minor());
    memory.save(file);

    SavedMemory copy = SavedMemory.load(file);
    blankWhatIsNotNeeded(copy, stacks, 256);
    blankWhatIsNotNeeded(copy, stacks, Long.BYTES);
    copy.save(file);
  }

  /** Whole pages were read, with much else in them. */
  private static void blankWhatIsNotNeeded(SavedMemory memory, List<String> stacks, int size) {
    for (long address : memory.addresses()) {
      byte[] bytes = new byte[size];
      boolean isBlock = address % size == 0 && memory.read(address, bytes, 0, size) == size;
      if (isBlock && !Arrays.equals(bytes, new byte[size])) {
        memory.write(address, new byte[size]);
        if (!reads(memory, stacks)) {
          memory.write(address, bytes);
        }
      }
    }
  }

  private static boolean reads(SavedMemory memory, List<String> stacks) {
    try {
      return read(memory).equals(stacks);
    } catch (StaleException _) {
      return false;
    }
  }
}
