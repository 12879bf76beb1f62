"""JupyterHub for a class: each learner has an account on this machine. See docs/hub.md."""

import secrets
import sys
from pathlib import Path

from jupyterhub import orm
from jupyterhub.auth import PAMAuthenticator
from jupyterhub.utils import maybe_future

from regression_course.commands.selection import select_notebooks

LESSONS = "all"  # or a subset, such as "1-5 7"
UPDATE_COPIES = False  # True merges each learner's work into newer lessons when their server starts


class RevokingAuthenticator(PAMAuthenticator):
    """JupyterHub checks the list only at login, so a removed user's credentials would last."""

    async def add_user(self, user: orm.User) -> None:
        """JupyterHub calls this at start-up for each user in its database."""
        if user.name in self.admin_users or await maybe_future(self.check_allowed(user.name, None)):
            await super().add_user(user)
            return
        self.blocked_users.add(user.name)  # the hub then removes their roles and stops their server
        user.cookie_id = secrets.token_hex(16)
        for credential in [*user.api_tokens, *user.oauth_codes]:
            self.parent.db.delete(credential)


c = get_config()  # noqa: F821  JupyterHub provides it
c.JupyterHub.authenticator_class = RevokingAuthenticator

# Only the accounts named in learners.txt, beside this file, may log in; by default, none.
learners_path = Path(__file__).with_name("learners.txt")
c.Authenticator.allowed_users = (
    set(learners_path.read_text("utf-8-sig").split()) if learners_path.exists() else set()
)
c.Authenticator.allow_all = False
c.Authenticator.allow_existing_users = False  # or a name would stay allowed after its removal

# Passwords must not cross the network unencrypted: put an HTTPS proxy in front of this address.
c.JupyterHub.bind_url = "http://127.0.0.1:8000"

select_notebooks([LESSONS])  # an invalid selection stops the hub here, before any learner logs in
c.Spawner.cmd = [sys.executable, "-P", "-m", "regression_course.hub", f"--lessons={LESSONS}"]
if UPDATE_COPIES:
    c.Spawner.cmd.append("--update")
c.Spawner.environment = {"OPENBLAS_NUM_THREADS": "1"}  # one learner must not use every core
c.Spawner.http_timeout = c.Spawner.start_timeout = 300  # a whole class logs in at once
# Each open lesson holds a kernel. One that has been closed and idle for an hour is stopped.
c.Spawner.args = ["--MappingKernelManager.cull_idle_timeout=3600"]
