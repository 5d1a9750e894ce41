package dev.footfall.internal.export.stacks;

import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.CallTree;
import dev.footfall.internal.model.stacks.Frame;

/** Spells frames for the text formats: {@code name (file:line)_[i]}. */
record FrameLabels(boolean lines) implements CallTree.Labeller<String> {
  @Override
  public String ofThread(ThreadLabel thread) {
    return thread.command().isEmpty() && thread.tid() >= 0
        ? ":" + thread.tid()
        : Text.printable(thread.command());
  }

  @Override
  public String ofFrame(CodeFile file, Frame frame) {
    boolean hasTier = frame.interpreted() && frame.function().endsWith(Frame.INTERPRETED);
    String name = frame.function();
    if (hasTier) {
      name = name.substring(0, name.length() - Frame.INTERPRETED.length());
    }
    if (lines && frame.sourceFile() != null) {
      name += " (" + frame.sourceFile() + ":" + frame.line() + ")";
    }
    return Text.printable(name) + (hasTier ? Frame.INTERPRETED : suffix(file, frame));
  }

  private static String suffix(CodeFile file, Frame frame) {
    if (frame.inlined()) {
      return "_[i]";
    }
    return switch (file.kind()) {
      case NATIVE -> "";
      case KERNEL -> "_[k]";
      case JIT -> frame.symbol() == null ? "" : "_[j]";
    };
  }
}
