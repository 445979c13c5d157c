"""Tables of checked cells."""

import asyncio
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from quoth.assistant.runs import RunMethods
from quoth.commands.table_options import TableOptions, make_table_brief, next_version
from quoth.events import Emit, ignore
from quoth.handoffs import Result, Run, TableBrief


class TableMethods(RunMethods):
    async def table(
        self,
        subject: str | Path,
        columns: Iterable[str] = (),
        *,
        on_event: Emit = ignore,
        **options: Unpack[TableOptions],
    ) -> Result:
        """Fill one checked cell for each row and column.

        With no `rows`, each document of `sources` is a row. If `subject` is the Path of an earlier
        table, that table is made again with whatever is added.
        """
        run = await self.submit_table(subject, columns, **options)
        return await self.resume(run.id, on_event=on_event)

    async def submit_table(
        self, subject: str | Path, columns: Iterable[str] = (), **options: Unpack[TableOptions]
    ) -> Run:
        def make() -> TableBrief:
            if isinstance(subject, str):
                return make_table_brief(subject, columns, **options)
            from quoth.publish.versions import current_version

            path = subject.resolve().with_suffix(".md")
            self.workspace.refuse_foreign(path)
            stored = self.workspace.relative(path)
            return next_version(current_version(path), stored, columns, **options)

        brief = await asyncio.to_thread(make)
        return await self._queue("table", brief.topic, brief)
