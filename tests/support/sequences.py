"""Seeded runs of calls, failures, undos and edits by a person and a collaborator, judged by `oracle.py`.

No run may lose those people's work. A successful undo has restored the file exactly, a refusal has changed nothing,
and an edit that has nothing to do with a call is no reason to refuse.
"""

import collections
import json
import random
import re

from tests.rig import RigError
from tests.support.harness import wait_until
from tests.support.moves import Moves
from tests.support.oracle import Step, Window, changed_facts, describe, state_of, value_in
from tests.support.scene import MISSING, PAUSE, SLOW_MACHINE, USUAL_FIGMA

EVENTS = {
    "on time": {},
    "a minute late": {"event_delay": 60_000},
    "never delivered": {"drop_events": True},
    "shuffled": {"event_delay": 150, "shuffle_events": 1},
}
# Each answer that Figma may give where the sources disagree about undo, events or moves.
FIGMAS = [
    {},
    {"trigger_undo": "documented"},
    {"undo_delay": 10},
    {"person_edit": "merge"},
    {"selection_step": True},
    {"same_value_step": True},
    {"own_origin": "REMOTE"},
    {"layout_events": False},
    {"insert_index": "after"},
    {"unknown_id": "null", "clone_parent": "current", "moves_need_fonts": False, "deleted_components": False},
    {"commit_undo": False},
    {"undo_skips": "nothing", "plugin_data": False},
    {"undo_skips": "data"},
]


def answer_skipping_waits(live, request):
    """Skips time ahead whenever the plugin has begun the call and then stands still, so that a wait costs no minute."""
    counts = collections.deque([live.rig.stats()["calls"]], maxlen=25)

    def has_answered():
        counts.append(live.rig.stats()["calls"])
        if counts.count(counts[-1]) == counts.maxlen:
            live.rig.pass_time(20)
            counts.clear()
        return live.has_answered(request)

    wait_until(has_answered, "an answer")
    return live.answer(request)


class Sequence:
    def __init__(self, live, seed, events="on time", with_people=True, moves=Moves):
        self.live, self.rig, self.seed, self.events, self.with_people = live, live.rig, seed, events, with_people
        self.chance = random.Random(seed)
        self.figma = FIGMAS[seed % len(FIGMAS)]
        self.moves = moves(self.chance)
        self.steps = []
        self.calls = []  # the numbers of the calls that are not undone yet, oldest first
        self.work = {}  # what people have written: a value by (id, key)
        self.stayed = set()  # the numbers of the calls that could not be rolled back
        self.log = []
        self.counts = collections.Counter()

    def play(self, length=12):
        shuffling = {"shuffle_events": self.seed} if self.events == "shuffled" else {}
        self.rig.configure(**{**USUAL_FIGMA, **self.figma, **EVENTS[self.events], **shuffling})
        self.rig.restart_plugin()
        self.moves.draw(self.live)
        self.moves.state = self.state = state_of(self.rig.dump())
        feed_start = self.live.call("figma_changes").json["seq"]
        if self.seed % 3 == 0:
            self.rig.plugin(SLOW_MACHINE % self.seed)
        kinds = [self.single_call, self.batch, self.failing_batch, self.script, self.undo, self.undo]
        kinds += [self.human_edit, self.human_edit, self.interrupted_script, self.wait] * self.with_people
        for move in [self.single_call, *self.chance.choices(kinds, k=length), self.undo]:
            move()
        if not self.with_people:
            self.rig.flush_events()
            self.check(self.live.call("figma_changes", since=feed_start).json["changes"], "The feed invented an edit")
        return self.counts

    def check(self, fault, what):
        where = f"seed {self.seed}, events {self.events}, people {self.with_people}, {self.figma}"
        assert not fault, f"{what}: {fault}\nwith {where}, after:\n" + "\n".join(self.log)

    def look(self):
        """Reads the file's state again, and gives the previous state."""
        before, self.state = self.state, state_of(self.rig.dump())
        self.moves.state = self.state
        self.moves.recent += [item for item in self.state if item not in before][:2]
        return before

    def record(self, call):
        self.steps.append(Step(call, self.look(), self.state))
        return self.steps[-1]

    def check_work(self, before, taken_back):
        """A value that a person wrote must be in the file, if `before` held it or an undone step had overwritten it."""
        found = [(fact, value_in(step.before, fact)) for step in taken_back for fact in step.facts]
        held = [fact for fact, value in self.work.items() if value_in(before, fact) == value or (fact, value) in found]
        lost = [(fact, self.work[fact]) for fact in held if value_in(self.state, fact) != self.work[fact]]
        # A variable or a style that a person used is their work only until they use another.
        staying = json.dumps([item for key, item in before.items() if key in self.state])
        lost = [each for each in lost if not str(each[1]).startswith(("VariableID", "S:")) or f'"{each[1]}"' in staying]
        self.check(lost, "Work was lost")

    def check_unchanged(self, before, what):
        self.check(describe(changed_facts(before, self.state), before, self.state), what)

    def ask(self, tool, **arguments):
        self.log.append(f"{tool} {json.dumps(arguments)}")
        self.rig.stats(reset=True)
        return self.live.begin(tool, **arguments)

    def hear(self, request):
        answer = answer_skipping_waits(self.live, request)
        self.log.append("    " + answer.text[:500])
        self.check("fault in the rig" in answer.text, "The rig broke")
        return answer

    def call(self, tool, may_stay=False, **arguments):
        call = len(self.log)
        self.finish(call, tool, self.ask(tool, **arguments), may_stay)

    def finish(self, call, tool, request, may_stay=False):
        answer = self.hear(request)
        self.counts["calls"] += 1
        error = answer.json["error"] if answer.is_error else {}
        # Undo counts each writing call that reached Figma.
        self.calls += [call] * ("commitUndo" in self.rig.stats()["members"])
        if error:
            self.judge_rollback(call, error, may_stay)
        else:
            self.record(call)
        has_written = "rolledBack" in error or any(step.facts for step in self.steps if step.call == call)
        # Undo may or may not count a script that changed nothing, so the run never undoes past such a script.
        if tool == "figma_eval" and not has_written:
            self.calls.clear()

    def judge_rollback(self, call, error, may_stay):
        self.counts["rollbacks"] += "rolledBack" in error
        self.steps.append(Step(call, self.state, self.state))
        window = Window(self.steps, [call], self.state)
        before = self.look()
        last = Step(call, before, self.state)
        has_stayed = error.get("rolledBack") is False
        is_excused = has_stayed and (may_stay or self.has_no_opposite([*window.own, last]))
        if not is_excused:
            self.check_work(before, window.own)
        if has_stayed or error.get("spared"):
            self.check(window.is_unrelated and not is_excused, "A rollback left something for no reason")
        else:
            self.check(window.inexact(self.state), "A rollback was inexact")
        if has_stayed and not window.others:
            self.steps.append(last)
            self.stayed.add(call)
            return
        if has_stayed:
            self.calls.clear()
        self.disown(window, [call], before)
        self.steps.append(Step(call, self.state, self.state))

    def has_no_opposite(self, steps):
        calls = {step.call for step in steps}
        is_reset = any("reset_instance" in self.log[call] for call in calls)
        return is_reset or bool(calls & self.stayed) or any(step.has_no_opposite for step in steps)

    def disown(self, window, calls, before):
        """Forgets the steps of undone calls. If other steps came between, they count as people's edits."""
        if not window.is_alone:
            self.steps = [step._replace(call=None) if step.call in calls else step for step in self.steps]
            self.steps.append(Step(None, before, self.state))
        else:
            self.steps = [step for step in self.steps if step.call not in calls]

    def single_call(self):
        given = self.moves.command()
        if given["command"] in ("build", "edit"):
            self.call(f"figma_{given['command']}", **given["params"])
        else:
            self.call("figma_batch", commands=[given])

    def commands(self):
        return [self.moves.command() for _ in range(self.chance.randint(1, 3))]

    def batch(self):
        self.call("figma_batch", commands=self.commands())

    def failing_batch(self):
        if self.chance.random() < 0.6:
            self.call("figma_batch", commands=[*self.commands(), MISSING])
            return
        nth = self.chance.randint(1, 8)
        self.log.append(f"write {nth} will fail")
        self.rig.fail_at(nth)
        # The failure may strike the rollback itself.
        self.call("figma_batch", may_stay=True, commands=self.commands())
        self.rig.fail_at(None)

    def lines(self):
        given = self.moves.command()
        if self.chance.random() < 0.3 and given["command"] != "build":
            return f"await helpers.command('{given['command']}', {json.dumps(given['params'])});"
        return " ".join(self.moves.statement() for _ in range(self.chance.randint(1, 2)))

    def ending(self):
        return self.chance.choice(["return 1", "return 1", "throw new Error('stop')"])

    def script(self):
        self.call("figma_eval", code=f"{self.lines()} {self.ending()}")

    def interrupted_script(self):
        ending = self.ending()
        # A failing script writes nothing after the pause, since no dump would show those writes to the oracle.
        code = f"{self.lines()} {PAUSE} {self.lines() * ending.startswith('return')} {ending}"
        call = len(self.log)
        request = self.ask("figma_eval", code=code)
        is_paused = "return globalThis.paused"
        if wait_until(lambda: self.rig.plugin(is_paused) or (self.live.has_answered(request) and "ended")) is True:
            self.record(call)
            self.human_edit()
            self.counts["edits during a call"] += 1
            self.rig.plugin("globalThis.resume = true")
        self.finish(call, "figma_eval", request)

    def human_edit(self):
        code, is_remote = self.moves.human_edit(), self.chance.random() < 0.35
        self.log.append(f"{'collaborator' if is_remote else 'person'}: {code}")
        try:
            work = self.rig.person(code, remote=is_remote)
        except RigError:
            work = []
            self.log.append("    Figma refused")
        changed = self.record(None).facts
        self.work = {fact: value for fact, value in self.work.items() if fact not in changed}
        self.work.update({tuple(fact): value_in(self.state, fact) for fact in work if changed})
        self.counts["edits by people"] += 1

    def wait(self):
        self.log.append("a minute passes")
        self.rig.pass_time(60)

    def undo(self):
        if not self.calls:
            return
        calls = self.calls[-self.chance.choice([1, 1, 2, 3, 100]) :]
        arguments = {"count": len(calls)}
        if self.chance.random() < 0.2:
            calls, arguments = calls[:1], {"call": len(calls)}
        self.undo_calls(calls, arguments)

    def undo_calls(self, calls, arguments):
        window = Window(self.steps, calls, self.state)
        answer = self.hear(self.ask("figma_history", action="undo", **arguments))
        before = self.look()
        if answer.is_error:
            self.check_unchanged(before, "A refusal changed the file")
            if first := re.search(r"count (\d+) first", answer.json["error"]["hint"]):
                self.counts["undos split into steps"] += 1
                self.undo_in_steps(calls, int(first[1]))
                return
            is_hard = self.has_no_opposite(window.own)
            self.check(window.is_unrelated and not is_hard, "An undo was refused for no reason")
            self.counts["undos refused"] += 1
            return
        self.check_work(before, window.own)
        self.check(window.inexact(self.state), "An undo was inexact")
        self.calls = [call for call in self.calls if call not in calls]
        self.disown(window, calls, before)
        self.counts["calls undone"] += len(calls)
        self.counts["of those, past other edits"] += len(calls) * bool(window.others)

    def undo_in_steps(self, calls, first):
        """Follows a refusal's advice, which has to lead to the same result as one undo."""
        self.undo_calls(calls[-first:], {"count": first})
        if not set(calls[-first:]) & set(self.calls):
            self.undo_calls(calls[:-first], {"count": len(calls) - first})
