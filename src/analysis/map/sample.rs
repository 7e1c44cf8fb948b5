//! Which points stay when there are too many.

use super::retrieval::Retrieval;

/// At most `most` of `count` points, in ascending order. Those from `chunks` on are questions.
///
/// Questions come first, then what they retrieved, then the rest by chance. Where the questions
/// alone would crowd out their chunks, fewer are kept, each with its chunks.
pub fn choose(count: usize, chunks: usize, most: usize, retrieval: &Retrieval) -> Vec<usize> {
    if count <= most {
        return (0..count).collect();
    }
    let mut random = fastrand::Rng::with_seed(3);
    let mut questions: Vec<_> = retrieval.questions.iter().collect();
    random.shuffle(&mut questions);
    let mut rest: Vec<usize> = (0..count).collect();
    random.shuffle(&mut rest);

    let all_questions = if count - chunks <= most / 2 { chunks..count } else { 0..0 };
    let with_chunks = questions.iter().flat_map(|question| question.points());
    let mut taken = vec![false; count];
    let mut chosen: Vec<usize> = all_questions
        .chain(with_chunks)
        .chain(rest)
        .filter(|&point| !std::mem::replace(&mut taken[point], true))
        .take(most)
        .collect();
    chosen.sort_unstable();
    chosen
}
