package dev.footfall.internal.analysis.imported;

import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import java.util.List;
import java.util.regex.Pattern;

/** Makes the files and locations that readers have in common. */
final class ImportedFrames {
  static final String UNKNOWN = "[unknown]";
  static final CodeFile NO_FILE = new CodeFile(UNKNOWN, null, CodeKind.NATIVE);
  static final Location NOWHERE = unnamed(NO_FILE, 0);

  private static final Pattern JIT_FILE =
      Pattern.compile(
          "(perf-\\d+\\.map|jitted-\\d+-\\d+\\.so|\\d\\.dump|\\.[cm]?[jt]sx?)$"
              + "|^(\\[(JIT|java|v8)\\]|node:|https?:)");

  private ImportedFrames() {}

  static Location unnamed(CodeFile file, long offset) {
    return new Location(file, offset, List.of(new Frame("", null, null, 0, false)));
  }

  /** A function that is known by its name alone. */
  static Location named(CodeFile file, String name) {
    return new Location(file, 0, List.of(new Frame(name, name, null, 0, false)));
  }

  /** What a file's name says about its code. */
  static CodeKind kindOf(String path) {
    if (path.startsWith("[kernel") || path.startsWith("/lib/modules/")) {
      return CodeKind.KERNEL;
    }
    return JIT_FILE.matcher(path).find() ? CodeKind.JIT : CodeKind.NATIVE;
  }
}
