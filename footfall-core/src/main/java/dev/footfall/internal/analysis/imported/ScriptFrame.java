package dev.footfall.internal.analysis.imported;

import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.perfdata.script.ScriptSyntax;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One frame as {@code perf script} prints it: {@code address symbol+0xoffset (file)}. */
record ScriptFrame(long address, CodeFile file, Frame frame) {
  private static final Pattern ADDRESS = Pattern.compile("([0-9a-f]{1,16})(?: |$)");
  private static final Pattern OFFSET = Pattern.compile("\\+0x[0-9a-f]+$");
  private static final Pattern POSITION = Pattern.compile("(\\S.*):(\\d{1,9})( \\(.{0,99}\\))?");
  private static final Pattern JIT_FILE =
      Pattern.compile("(perf-\\d+\\.map|jitted-\\d+-\\d+\\.so|\\d\\.dump)$|^\\[JIT\\]");
  private static final String UNKNOWN = "[unknown]";
  private static final String INLINED = "inlined";

  static @Nullable ScriptFrame parse(String text) {
    Matcher address = ADDRESS.matcher(text);
    if (!address.lookingAt()) {
      return null;
    }
    long value = Long.parseUnsignedLong(address.group(1), 16);
    String rest = " " + text.substring(address.end());
    int open = ScriptSyntax.fileStart(rest);
    String path = open < 0 ? UNKNOWN : ScriptSyntax.fileAt(rest, open);
    String name =
        OFFSET.matcher((open < 0 ? rest : rest.substring(0, open)).strip()).replaceFirst("");
    boolean named = !name.isEmpty() && !name.equals(UNKNOWN);
    boolean inlined = path.equals(INLINED);
    CodeKind kind = value < 0 ? CodeKind.KERNEL : kindOf(path);
    return new ScriptFrame(
        value,
        new CodeFile(inlined ? UNKNOWN : path, null, kind),
        new Frame(name, named ? name : null, null, 0, inlined));
  }

  /** What a file's name says about its code. */
  static CodeKind kindOf(String path) {
    if (path.startsWith("[kernel") || path.startsWith("/lib/modules/")) {
      return CodeKind.KERNEL;
    }
    return JIT_FILE.matcher(path).find() ? CodeKind.JIT : CodeKind.NATIVE;
  }

  /** With the line that {@code -F +srcline} prints below a frame, if that says anything. */
  ScriptFrame at(String sourceLine) {
    Matcher position = POSITION.matcher(sourceLine);
    if (!position.matches() || position.group(1).equals("??")) {
      return this;
    }
    boolean inlined = frame.inlined() || sourceLine.endsWith("(" + INLINED + ")");
    return new ScriptFrame(
        address,
        file,
        new Frame(
            frame.function(),
            frame.symbol(),
            position.group(1),
            Integer.parseInt(position.group(2)),
            inlined));
  }
}
