//! The memory that Linux control groups leave to this process.

use std::fs::read_to_string;
use std::path::Path;

/// The names of the files in one version of the hierarchy.
struct Version {
    mount: &'static str,
    limits: &'static [&'static str],
    usage: &'static str,
    /// The fields of `memory.stat` that count page cache, which the kernel gives back.
    caches: [&'static str; 2],
}

const V1: Version = Version {
    mount: "sys/fs/cgroup/memory",
    limits: &["memory.limit_in_bytes"],
    usage: "memory.usage_in_bytes",
    caches: ["total_active_file", "total_inactive_file"],
};
const V2: Version = Version {
    mount: "sys/fs/cgroup",
    limits: &["memory.max", "memory.high"],
    usage: "memory.current",
    caches: ["active_file", "inactive_file"],
};

/// The least room in our group and its ancestors, under the file system at `root`. Each limit is
/// set against its own group's use, which takes in our siblings.
pub fn room(root: &Path) -> Option<u64> {
    let memberships = read_to_string(root.join("proc/self/cgroup")).ok()?;
    let room_of_membership = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let has_memory = controllers.split(',').any(|name| name == "memory");
        let version = if controllers.is_empty() { V2 } else { has_memory.then_some(V1)? };
        let groups = Path::new(path.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| version.room(&root.join(version.mount).join(group))).min()
    };
    memberships.lines().filter_map(room_of_membership).min()
}

impl Version {
    fn room(&self, group: &Path) -> Option<u64> {
        let number = |name: &str| read_to_string(group.join(name)).ok()?.trim().parse::<u64>().ok();
        let limit = self.limits.iter().filter_map(|name| number(name)).min()?;
        let cache: u64 = self.caches.iter().filter_map(|name| field(&group.join("memory.stat"), name)).sum();
        Some(limit.saturating_sub(number(self.usage).unwrap_or(0).saturating_sub(cache)))
    }
}

/// The number after `name`, in a file with a name and a number on each line.
pub fn field(file: &Path, name: &str) -> Option<u64> {
    let text = read_to_string(file).ok()?;
    let mut lines = text.lines().map(str::split_whitespace);
    lines.find_map(|mut words| words.next().filter(|&word| word == name).and(words.next())?.parse().ok())
}

#[cfg(test)]
mod tests {
    fn room(membership: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let groups = files.iter().map(|&(name, text)| (format!("sys/fs/cgroup/{name}"), text));
        for (name, text) in groups.chain([("proc/self/cgroup".into(), membership)]) {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        super::room(root.path())
    }

    #[test]
    fn an_ancestor_counts_what_our_siblings_use() {
        let job = [("job/memory.max", "1000"), ("job/memory.current", "700"), ("job/task/memory.current", "10")];
        assert_eq!(room("0::/job/task", &job), Some(300));
        assert_eq!(room("0::/job/task", &[&job[..], &[("job/task/memory.max", "max")]].concat()), Some(300));
        assert_eq!(room("0::/job/task", &[&job[..], &[("job/task/memory.high", "110")]].concat()), Some(100));
    }

    #[test]
    fn cache_is_room_and_a_full_group_has_none() {
        let full = [("memory.max", "1000"), ("memory.current", "1200")];
        assert_eq!(room("0::/", &full), Some(0));
        let cache = ("memory.stat", "anon 1\nactive_file 100\ninactive_file 400\n");
        assert_eq!(room("0::/", &[&full[..], &[cache]].concat()), Some(300));
        assert_eq!(room("0::/", &[("memory.max", "max")]), None);
    }

    #[test]
    fn the_first_version_is_read_too() {
        let files = [("memory/a/memory.limit_in_bytes", "900"), ("memory/a/memory.usage_in_bytes", "400")];
        assert_eq!(room("3:cpu:/x\n4:memory:/a/b", &files), Some(500));
    }
}
