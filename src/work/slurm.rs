//! The memory and cores that Slurm has given to this job. Many clusters tell them only in variables.

/// Gives the number that an environment variable holds.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<u64>;

pub fn environment(name: &str) -> Option<u64> {
    std::env::var(name).ok()?.parse().ok()
}

pub fn cores(variables: Variables) -> Option<u64> {
    variables("SLURM_CPUS_PER_TASK").or_else(|| variables("SLURM_CPUS_ON_NODE")).filter(|&cores| cores > 0)
}

/// In bytes. Slurm counts in mebibytes, and 0 stands for the whole node.
pub fn memory(variables: Variables) -> Option<u64> {
    let by_core = || Some(variables("SLURM_MEM_PER_CPU")?.saturating_mul(cores(variables).unwrap_or(1)));
    let mebibytes = variables("SLURM_MEM_PER_NODE").or_else(by_core).filter(|&mebibytes| mebibytes > 0)?;
    Some(mebibytes.saturating_mul(1 << 20))
}

#[test]
fn memory_is_given_for_the_node_or_for_each_core() {
    let memory = |given: &[(&str, u64)]| memory(&|name| given.iter().find(|it| it.0 == name).map(|it| it.1));
    assert_eq!(memory(&[]), None);
    assert_eq!(memory(&[("SLURM_MEM_PER_NODE", 0)]), None);
    assert_eq!(memory(&[("SLURM_MEM_PER_NODE", 100), ("SLURM_CPUS_ON_NODE", 4)]), Some(100 << 20));
    assert_eq!(memory(&[("SLURM_MEM_PER_CPU", 100), ("SLURM_CPUS_ON_NODE", 4)]), Some(400 << 20));
    let task = [("SLURM_MEM_PER_CPU", 100), ("SLURM_CPUS_ON_NODE", 4), ("SLURM_CPUS_PER_TASK", 2)];
    assert_eq!(memory(&task), Some(200 << 20));
}
