"""Path confinement, by openat2 and by the walk.

A path that stays inside must do just what Linux does on a twin of the tree. Any other must fail.
"""

import errno
import os
import random
import stat
import threading

from harness import GuestTest, needs_seccomp

WASI_ERRORS = {
    "10": "EBUSY", "20": "EEXIST", "28": "EINVAL", "31": "EISDIR", "32": "ELOOP",
    "37": "ENAMETOOLONG", "44": "ENOENT", "54": "ENOTDIR", "55": "ENOTEMPTY", "63": "EPERM",
}  # fmt: skip
OPEN_FLAGS = {
    "open": os.O_RDONLY,
    "opendir": os.O_DIRECTORY,
    "create": os.O_WRONLY | os.O_CREAT | os.O_TRUNC,
    "createnew": os.O_WRONLY | os.O_CREAT | os.O_EXCL,
}
FOLLOWING = ["open", "opendir", "create", "stat", "touch", "hardlink"]
NOT_FOLLOWING = [f"l{name}" for name in FOLLOWING] + ["readlink"]
EDITING = ["createnew", "mkdir", "rmdir", "unlink", "symlink", "rename"]
OPERATIONS = FOLLOWING + NOT_FOLLOWING + EDITING


def plant(top):
    """Returns the root of a small tree with links of every kind, well inside `top`."""
    outside = top / "1/2/3/4/outside"
    root = outside / "root"
    (root / "dir/sub").mkdir(parents=True)
    (outside / "secret").write_text("secret")
    (root / "file").write_text("1")
    (root / "dir/file").write_text("22")
    links = {
        "to_file": "file", "to_sub": "dir/sub", "dir/up": "..", "dir/twice": "../to_sub/",
        "dangling": "dir/new", "loop": "loop", "slashed": "file/",
        "out": "..", "dir/to_secret": "../../secret", "to_new": "../new", "back": "../root/file",
        "absolute": outside, "absolute_in": root / "file",
    }  # fmt: skip
    for name, target in links.items():
        (root / name).symlink_to(target)
    return root


def survey(top):
    """All that an operation can change, in terms that a twin tree shares."""
    found = {}
    for directory, subdirectories, files in os.walk(top):
        for path in (os.path.join(directory, name) for name in subdirectories + files):
            status = os.lstat(path)
            target = os.readlink(path).removeprefix(str(top)) if os.path.islink(path) else None
            found[os.path.relpath(path, top)] = describe(status), target, status.st_mtime == 0
    return found


def describe(status):
    if stat.S_ISDIR(status.st_mode):
        return "directory"
    kind = "link" if stat.S_ISLNK(status.st_mode) else "file"
    return f"{kind} {status.st_size} {status.st_nlink}"


def leaves(root, path, operation):
    """Whether looking up `path` would step outside `root`."""
    follows_last = operation in FOLLOWING or (operation in NOT_FOLLOWING and path.endswith("/"))
    here, links = root, 0
    while path and links <= 40:
        name, slash, path = path.partition("/")
        path = path.lstrip("/")
        if not name or (name == ".." and here == root):
            return True
        if name == "..":
            here = here.parent
        elif os.path.islink(here / name) and (path or follows_last):
            path = os.readlink(here / name) + slash + path
            links += 1
        elif os.path.isdir(here / name):
            here /= name
        else:
            break
    return False


def perform(root, operation, path, other):
    follow = not operation.startswith("l")
    operation = operation.removeprefix("l")
    if operation in OPEN_FLAGS:
        flags = OPEN_FLAGS[operation] | (0 if follow else os.O_NOFOLLOW)
        fd = os.open(path, flags, dir_fd=root)
        status = os.fstat(fd)
        os.close(fd)
        return describe(status)
    both = {"src_dir_fd": root, "dst_dir_fd": root}
    return {
        "stat": lambda: describe(os.stat(path, dir_fd=root, follow_symlinks=follow)),
        "touch": lambda: os.utime(path, (0, 0), dir_fd=root, follow_symlinks=follow),
        "hardlink": lambda: os.link(path, other, **both, follow_symlinks=follow),
        "rename": lambda: os.rename(path, other, **both),
        "symlink": lambda: os.symlink(other, path, dir_fd=root),
    }.get(operation, lambda: getattr(os, operation)(path, dir_fd=root))()


def native_answer(root, *request):
    fd = os.open(root, os.O_RDONLY)
    try:
        return f"={perform(fd, *request) or ''}"
    except OSError as error:
        return errno.errorcode[error.errno]
    finally:
        os.close(fd)


class Openat2(GuestTest):
    def setUp(self):
        self.top = self.new_directory()
        self.root = plant(self.top)

    def ask(self, requests):
        feed = "".join(":".join(request) + "\n" for request in requests).encode()
        answers = self.finish(self.start("paths.obey"), feed).decode().splitlines()
        self.assertEqual(len(answers), len(requests))
        return [WASI_ERRORS.get(answer, answer) for answer in answers]

    def compare_with_linux(self, requests):
        twin_top = self.new_directory()
        twin = plant(twin_top)
        answers = self.ask(requests)
        for request, answer in zip(requests, answers):
            operation, path, other = request
            has_two_paths = operation.endswith(("rename", "hardlink"))
            if leaves(twin, path, operation) or (has_two_paths and leaves(twin, other, "rename")):
                self.assertRegex(answer, "^E", request)
            elif operation == "rmdir" and path.rstrip("/").endswith(".."):
                self.assertRegex(answer, "^E", request)  # EINVAL, where Linux has ENOTEMPTY
            else:
                found = native_answer(twin, *request).replace(str(twin_top), str(self.top))
                if operation.endswith("hardlink") and found == "ENOENT":
                    self.assertRegex(answer, "^E", request)  # both paths may be at fault
                else:
                    self.assertEqual(answer, found, request)
        self.assertEqual(survey(self.top), survey(twin_top))
        return answers

    def test_every_way_out_is_refused(self):
        before = survey(self.top)
        always = ["..", "../", "../secret", "../root/file", "dir/../../secret", "out/secret"]
        always += ["dir/up/../new", "to_sub/../../../secret", "absolute/secret", "out/.", "out/.."]
        always += [str(self.root / "file"), str(self.root.parent / "new")]
        links = ["out", "dir/to_secret", "to_new", "back", "absolute", "absolute_in"]
        requests = [(operation, path, "new") for operation in OPERATIONS for path in always]
        requests += [(name, "file", path) for name in ("rename", "hardlink") for path in always]
        requests += [(operation, path, "new") for operation in FOLLOWING for path in links]
        requests += [
            (operation, f"{path}/", "new")
            for operation in NOT_FOLLOWING
            for path in links
            if operation != "lcreate"
        ]
        requests.append(("symlink", "new", str(self.root / "file")))
        answers = zip(requests, self.ask(requests))
        self.assertEqual([pair for pair in answers if pair[1] != "EPERM"], [])
        self.assertEqual(survey(self.top), before)

    def test_a_link_that_leads_out_can_itself_be_used(self):
        requests = [("lstat", "out", ""), ("readlink", "out", ""), ("lopen", "out", "")]
        requests += [("rename", "out", "moved"), ("unlink", "moved", "")]
        self.assertEqual(self.ask(requests), ["=link 2 1", "=..", "ELOOP", "=", "="])

    def test_forty_links_are_followed_and_no_more(self):
        for number in range(1, 42):
            (self.root / f"link{number}").symlink_to(f"link{number - 1}" if number > 1 else "file")
        requests = [(name, path, "") for name in ("open", "stat") for path in ("link40", "link41")]
        self.assertEqual(self.ask(requests), ["=file 1 1", "ELOOP"] * 2)

    def test_long_paths(self):
        depth = 200
        requests = [("mkdir", "d/" * level, "") for level in range(1, depth + 1)]
        down_and_up = "d/" * depth + "../" * depth + "file"
        for path in down_and_up, "./" * 2045 + "/file", "x" * 255, "x" * 256:
            requests += [("create", path, ""), ("stat", path, ""), ("stat", f"{path}/x", "")]
        self.compare_with_linux(requests)

    def test_random_operations_agree_with_linux(self):
        names = ["dir"] * 6 + ["sub", "file", "new", "other", ".", ".."] * 3
        names += [path.name for path in sorted(self.root.rglob("*")) if path.is_symlink()]
        successes = set()
        for seed in range(12):
            chance = random.Random(seed)

            def path():
                parts = chance.choices(names, k=chance.choice([1, 1, 1, 2, 2, 3, 4]))
                return chance.choice(["/", "/", "//"]).join(parts) + "/" * (chance.random() < 0.25)

            with self.subTest(seed=seed):
                self.setUp()
                requests = [(chance.choice(OPERATIONS), path(), path()) for _ in range(600)]
                answers = zip(requests, self.compare_with_linux(requests))
                successes |= {request[0] for request, answer in answers if answer[0] == "="}
        self.assertEqual(successes, set(OPERATIONS))

    def test_moving_a_directory_meanwhile_opens_no_way_out(self):
        done = threading.Event()

        def shuffle():
            while not done.is_set():
                os.rename(self.root / "dir/sub", self.root / "sub")
                os.rename(self.root / "sub", self.root / "dir/sub")

        (self.root / "dir/sub/a/b/c").mkdir(parents=True)
        mover = threading.Thread(target=shuffle)
        mover.start()
        try:
            path = "dir/sub/a/b/c/../../../../../secret"
            answers = self.ask([("open", path, ""), ("stat", path, "")] * 5000)
        finally:
            done.set()
            mover.join()
        self.assertLessEqual(set(answers), {"ENOENT", "EPERM"})


@needs_seccomp
class Walk(Openat2):
    kernel = "no-openat2"

    def test_other_refusals_of_openat2_lead_to_the_walk(self):
        for self.kernel in "forbidden-openat2", "racing-openat2":
            requests = [("open", "to_sub/../file", ""), ("open", "../secret", "")]
            self.assertEqual(self.ask(requests), ["=file 2 1", "EPERM"])
