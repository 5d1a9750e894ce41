package dev.footfall.internal.analysis.naming;

import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.runtime.known.Runtimes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One instruction, of which only the names are known. Unlike other code objects it compares by
 * value, and holds on to nothing of the input that it came from.
 *
 * @param names innermost first; empty if it has none
 */
public record NamedPlace(CodeFile file, long offset, List<SourceFrame> names, String whyUnnamed)
    implements CodeObject {
  static NamedPlace of(CodeObject object, long offset) {
    List<SourceFrame> names = object.frames(offset);
    String whyUnnamed = names.isEmpty() ? Runtimes.whyUnnamed(object) : "";
    return new NamedPlace(Symbolizer.fileOf(object), offset, names, whyUnnamed);
  }

  @Override
  public String path() {
    return file.path();
  }

  @Override
  public CodeKind kind() {
    return file.kind();
  }

  @Override
  public @Nullable String buildId() {
    return file.buildId();
  }

  @Override
  public List<SourceFrame> frames(long anyOffset) {
    return names;
  }

  // Written out, because the generated methods are slow until they are compiled.
  @Override
  public int hashCode() {
    return 31 * (31 * file.hashCode() + Long.hashCode(offset)) + names.hashCode();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof NamedPlace that
        && that.offset == offset
        && that.file.equals(file)
        && that.names.equals(names)
        && that.whyUnnamed.equals(whyUnnamed);
  }
}
