package dev.footfall.internal.runtime.v8;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.image.AnonymousMemory;
import dev.footfall.internal.jitdump.DumpNames;
import dev.footfall.internal.linux.KernelFiles;
import dev.footfall.internal.linux.ProcessGoneException;
import dev.footfall.internal.linux.ProcessMaps;
import dev.footfall.internal.linux.ProcessMemory;
import dev.footfall.internal.runtime.named.NamedFrames;
import dev.footfall.internal.symbols.RecordedFile;
import dev.footfall.internal.unwind.Abi;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One running process that has V8, with all its workers. */
final class NodeProcess implements AutoCloseable {
  private static final int MOST_SHAPES = 1 << 16;
  private static final int PAGE = 4096;

  /** A copy of the builtins is rounded up to whole pages, by less than this. */
  private static final int COPY_SLACK = 256 << 10;

  private static final int COMPARED_BYTES = 64;

  final int pid;
  final V8Layout layout;
  final CodeRanges ranges = new CodeRanges();
  final FrameNamer namer;
  final FrameSlots slots;

  /** Whether its first thread has ended, so that it is worth asking whether all have. */
  boolean leaderExited;

  /** Whether the user has asked it for a dump, which then names its generated code. */
  boolean hasDump;

  private final String path;
  private final Engine engine;
  private final ProcessMemory memory;
  final Architecture architecture;

  private final LongObjectHashMap<FrameShape> builtinShapes = new LongObjectHashMap<>();

  private long builtins;
  private boolean hasEnded;
  private @Nullable Boolean hasPerfMap;

  /** Fails with the reason if the process cannot be read. */
  NodeProcess(int pid, String path, Engine engine, Abi abi, NamedFrames frames) {
    this.pid = pid;
    this.path = path;
    this.engine = engine;
    layout = new V8Layout(engine.constants);
    ProcessMaps maps = ProcessMaps.read(pid);
    memory = ProcessMemory.open(pid);
    architecture = Architecture.of(abi, this::read);
    namer = new FrameNamer(layout, engine.bytecodeSizes, this::read, architecture, frames);
    slots = new FrameSlots(layout);
    // The engine's own come first, since a copy of its builtins is told by them.
    for (boolean ofEngine : new boolean[] {true, false}) {
      for (ProcessMaps.Region region : maps.regions()) {
        if (region.isExecutable() && region.path().equals(path) == ofEngine) {
          mapped(region.start(), region.size(), region.fileOffset(), region.path());
        }
      }
    }
  }

  void mapped(long start, long size, long fileOffset, String name) {
    ranges.addExecutable(start, start + size);
    if (RecordedFile.plainPath(name).equals(path)) {
      ranges.addText(start, start + size, fileOffset, engine);
      builtins = builtins == 0 ? start - fileOffset + engine.builtinsStart : builtins;
    } else if (name.isEmpty() || AnonymousMemory.isNamedBy(name)) {
      long excess = size - (engine.builtinsEnd - engine.builtinsStart);
      if (Math.abs(excess) < COPY_SLACK && beginsAsBuiltins(start)) {
        ranges.addCopiedBuiltins(start, start + size);
      }
    } else if (name.endsWith(".dump")) {
      hasDump |= DumpNames.pidInAnyName(Text.baseName(name)) != DumpNames.NO_PID;
    }
  }

  /** They begin at a page, which padding may precede. */
  private boolean beginsAsBuiltins(long address) {
    byte[] own = new byte[COMPARED_BYTES];
    byte[] other = new byte[COMPARED_BYTES];
    boolean isRead = read(address, other, 0, other.length) == other.length;
    for (long at = builtins & -PAGE; isRead && at < builtins + COPY_SLACK; at += PAGE) {
      if (read(at, own, 0, own.length) == own.length && Arrays.equals(own, other)) {
        return true;
      }
    }
    return false;
  }

  /** Once the process has ended there is nothing to read, but what is known still serves. */
  private int read(long address, byte[] target, int at, int length) {
    try {
      return hasEnded ? 0 : memory.readSome(address, target, at, length);
    } catch (ProcessGoneException gone) {
      hasEnded = true;
      return 0;
    }
  }

  /** Null if the process has ended, and this instruction was never seen before. */
  @Nullable FrameShape shapeAt(long pc, boolean isBuiltin) {
    MachineCode code = isBuiltin ? null : namer.code.find(pc, slots);
    LongObjectHashMap<FrameShape> known = code == null ? builtinShapes : code.shapes;
    FrameShape shape = known.get(pc);
    if (shape != null) {
      return shape;
    }
    shape =
        code instanceof BaselineCode
            ? architecture.shapeInBaselineCode(code.start, pc)
            : architecture.shapeAt(pc, isBuiltin);
    if (hasEnded) {
      return null;
    } else if ((isBuiltin || code != null) && known.size() < MOST_SHAPES) {
      known.put(pc, shape);
    }
    return shape;
  }

  /** Whether the user has asked it for a perf map, which names WebAssembly's functions. */
  boolean hasPerfMap() {
    if (hasPerfMap == null) {
      Pattern option = Pattern.compile("--perf[-_]basic[-_]prof");
      hasPerfMap = false;
      for (String file : new String[] {"/cmdline", "/environ"}) {
        byte[] text = KernelFiles.bytes("/proc/" + pid + file);
        hasPerfMap |= text != null && option.matcher(new String(text, ISO_8859_1)).find();
      }
    }
    return hasPerfMap;
  }

  @Override
  public void close() {
    memory.close();
  }
}
