package dev.footfall.internal.model.script;

import java.util.Set;

/**
 * An event, and what is shown of its samples.
 *
 * @param index its place among the recording's events
 * @param chains whether a call chain is shown in the place of the one address
 */
public record ListedEvent(int index, String name, Set<ScriptField> fields, boolean chains) {
  public boolean shows(ScriptField field) {
    return fields.contains(field);
  }
}
