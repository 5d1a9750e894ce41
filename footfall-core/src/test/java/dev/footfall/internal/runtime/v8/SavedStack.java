package dev.footfall.internal.runtime.v8;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.dwarf.cfi.Expression;
import dev.footfall.internal.elf.ElfFile;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.linux.RemoteMemory;
import dev.footfall.internal.runtime.named.NamedFrames;
import dev.footfall.internal.runtime.named.SavedMemory;
import dev.footfall.internal.unwind.Abi;
import dev.footfall.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * The frames of {@code tiers.js} while it waits, with the memory that names them. To save another
 * version's, run {@link SavedStackTest} with {@code -Dfootfall.node=PATH/TO/node}.
 */
final class SavedStack implements Expression.Machine {
  /** More than lie between the wait and {@code größe}. */
  private static final int MOST_FRAMES = 12;

  private static final int FUNCTIONS = 7;

  private static final String FUTEX = "202 ";

  // Where the saved memory has what came from the binary
  private static final long CONSTANTS = 0x1000;
  private static final long BYTECODE_SIZES = 0x100000;

  final SavedMemory memory;

  SavedStack(SavedMemory memory) {
    this.memory = memory;
  }

  /** The places of its frames, innermost first. A lost one is 0. */
  List<Long> walk(NamedFrames frames) {
    V8Layout layout = new V8Layout(constants());
    byte[] sizes = bytes(BYTECODE_SIZES, "sizes");
    FrameNamer namer =
        new FrameNamer(layout, sizes, memory, Architecture.of(Abi.X86_64, memory), frames);
    FrameSlots slots = new FrameSlots(layout);
    List<Long> places = new ArrayList<>();
    long record = memory.get("record");
    for (int i = 0; i < MOST_FRAMES && places.size() < FUNCTIONS; i++) {
      long pc = load(record + Long.BYTES);
      slots.moveTo(this, record + 2 * Long.BYTES, load(record));
      boolean isBuiltin = memory.get("builtin " + i) == 1;
      FrameNamer.Found found =
          isBuiltin
              ? namer.inBuiltin(pc, false, UNKNOWN, slots, places::add)
              : namer.inGenerated(pc, false, slots, places::add);
      if (found == FrameNamer.Found.LOST) {
        places.add(0L);
      }
      record = load(record);
    }
    return places;
  }

  /** All that was read from the process. */
  long[] heapAddresses() {
    return LongStream.of(memory.addresses()).filter(each -> each > 2 * BYTECODE_SIZES).toArray();
  }

  Map<String, Integer> constants() {
    Map<String, Integer> constants = new HashMap<>();
    for (String line : new String(bytes(CONSTANTS, "constants"), UTF_8).lines().toList()) {
      String[] words = line.split(" ", -1);
      constants.put(words[0], Integer.parseInt(words[1]));
    }
    return constants;
  }

  private byte[] bytes(long address, String length) {
    byte[] bytes = new byte[(int) memory.get(length)];
    memory.read(address, bytes, 0, bytes.length);
    return bytes;
  }

  @Override
  public long register(int number) {
    return UNKNOWN;
  }

  @Override
  public long load(long address) {
    return wordAt(memory, address);
  }

  private static long wordAt(RemoteMemory memory, long address) {
    byte[] word = new byte[Long.BYTES];
    return memory.read(address, word, 0, word.length) < word.length
        ? UNKNOWN
        : Heap.fieldsOf(word).getLong(0);
  }

  /** Runs the script under a neutral name, and saves the stack of its main thread. */
  static void save(Path node, Path directory, Path fixtures) throws IOException {
    String script = Files.readString(Project.fixture("runtimes/tiers.js"));
    Files.writeString(directory.resolve("tiers.js"), script);
    String start =
        "vm.compileFunction(fs.readFileSync('tiers.js', 'utf8'), [], {filename: 'tiers.js'})()";
    Process process =
        new ProcessBuilder("" + node, "--allow-natives-syntax", "-e", start, "tiers.js", "wait")
            .directory(directory.toFile())
            .start();
    try (ProcessMemory live = ProcessMemory.open((int) process.pid())) {
      process.inputReader().readLine();
      Path call = Path.of("/proc/" + live.pid(), "syscall");
      while (!Files.readString(call).startsWith(FUTEX)) {
        Thread.onSpinWait();
      }
      String[] words = Files.readString(call).strip().split(" ", -1);
      save(live, Long.decode(words[words.length - 2]), fixtures);
    } finally {
      process.destroyForcibly();
    }
  }

  private static void save(ProcessMemory live, long sp, Path fixtures) throws IOException {
    ProcessMaps maps = ProcessMaps.read(live.pid());
    List<ProcessMaps.Region> code =
        maps.regions().stream().filter(each -> each.isExecutable() && each.isFile()).toList();
    String path =
        code.stream().max(Comparator.comparingLong(ProcessMaps.Region::size)).orElseThrow().path();
    Engine engine = Engine.in(ElfFile.open(Path.of(path)));
    CodeRanges ranges = new CodeRanges();
    code.stream()
        .filter(each -> each.path().equals(path))
        .forEach(each -> ranges.addText(each.start(), each.end(), each.fileOffset(), engine));

    StringBuilder text = new StringBuilder();
    new TreeMap<>(engine.constants)
        .forEach((name, value) -> text.append(name + " " + value + "\n"));
    byte[] constants = text.toString().getBytes(UTF_8);
    SavedMemory memory =
        SavedMemory.recording((address, target, at, length) -> {
          byte[] own =
              address == CONSTANTS
                  ? constants
                  : address == BYTECODE_SIZES ? engine.bytecodeSizes : null;
          if (own == null) {
            return live.readSome(address, target, at, length);
          }
          System.arraycopy(own, 0, target, at, length);
          return length;
        });
    memory.put("constants", constants.length);
    memory.put("sizes", engine.bytecodeSizes.length);

    // The frame of the builtin that has called into C++ is the first with that marker.
    long marker = 2L * engine.constants.get("frametype_BuiltinExitFrame");
    long record = sp;
    while (live.bytes(record - Long.BYTES, Long.BYTES).u64(0) != marker
        || maps.find(live.bytes(record + Long.BYTES, Long.BYTES).u64(0)) == null
        || Math.abs(live.bytes(record, Long.BYTES).u64(0) - record) > 4096) {
      record += Long.BYTES;
    }
    memory.put("record", record);
    for (int i = 0; i < MOST_FRAMES; i++, record = wordAt(memory, record)) {
      memory.put("builtin " + i, ranges.isBuiltin(wordAt(memory, record + Long.BYTES)) ? 1 : 0);
    }
    new SavedStack(memory).walk(new NamedFrames(V8Runtime.FRAMES));
    memory.save(
        fixtures.resolve(
            "v8-"
                + engine.constants.get(V8Layout.MAJOR)
                + "."
                + engine.constants.get(V8Layout.MINOR)
                + ".memory"));
  }
}
