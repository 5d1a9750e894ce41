package dev.footfall.internal.runtime.cpython;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.ForeignPaths;
import dev.footfall.internal.linux.PinnedFile;
import dev.footfall.internal.linux.Tasks;
import dev.footfall.internal.runtime.named.FrameKind;
import dev.footfall.internal.runtime.named.NamedFrames;
import dev.footfall.internal.runtime.named.TableId;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Names Python frames as CPython's own dumps do, {@code py::NAME:FILE}, for one recording. */
final class FrameNames {
  static final TableId TABLE = new TableId(1, "[python]");
  static final String PREFIX = "py::";

  /** Stands for Python frames that a stack has, and that are not known. */
  static final String UNREAD = "[unread Python frames]";

  private static final int LARGEST_SOURCE = 4 << 20;
  private static final int MOST_SOURCES = 512;

  private record Named(String function, IntLongHashMap addressesByOffset) {}

  final NamedFrames frames = new NamedFrames(TABLE);
  private final Map<Code, Named> named = new WeakHashMap<>();

  /** By {@link PinnedFile#version}. */
  private final Map<String, SourceScopes> sources = new HashMap<>();

  long addressOf(PythonProcess process, Code code, int offset) {
    Named known = named.get(code);
    if (known == null) {
      String name = process.layout.inlinesCalls() ? code.name : qualify(process.pid, code);
      known = new Named(PREFIX + name + ":" + code.file, new IntLongHashMap());
      named.put(code, known);
    }
    long address = known.addressesByOffset.get(offset);
    if (address == 0) {
      address =
          frames.addressOf(known.function, code.file, code.lineAt(offset), FrameKind.INTERPRETED);
      known.addressesByOffset.put(offset, address);
    }
    return address;
  }

  long unread() {
    return frames.addressOf(UNREAD, null, 0, FrameKind.INTERPRETED);
  }

  private String qualify(int pid, Code code) {
    try (PinnedFile file = open(pid, code.file)) {
      if (file == null || file.size() > LARGEST_SOURCE) {
        return code.name;
      }
      if (sources.size() == MOST_SOURCES) {
        sources.clear();
      }
      return sources
          .computeIfAbsent(file.version(), _ -> scopesOf(file))
          .qualify(code.name, code.header.firstLine());
    } catch (FootfallException unreadable) {
      return code.name;
    }
  }

  private static SourceScopes scopesOf(PinnedFile file) {
    return new SourceScopes(new String(file.read(all -> all.toArray(0, all.size())), UTF_8));
  }

  /** As the process sees it, or once that has ended, as this one does. */
  private static @Nullable PinnedFile open(int pid, String file) {
    String root = file.startsWith("/") ? "/root" : "/cwd/";
    String view = Tasks.hasEnded(pid) ? "" : "/proc/" + Tasks.livingThread(pid) + root;
    Path path = ForeignPaths.of(view + file);
    return path == null ? null : PinnedFile.at(path);
  }
}
